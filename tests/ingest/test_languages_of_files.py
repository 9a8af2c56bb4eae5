"""Headers, ratings and dates as each language writes them."""

import pandas as pd
import pytest

from tests.ingest.test_dates import dates_of

ROLES = ["venue_name", "user_name", "date", "rating", "text", "reply", "rating_food", "rating_service"]
HEADERS = [
    "Nome do restaurante|Nome do cliente|Data da avaliação|Nota|Comentário|Resposta do proprietário|Comida|Atendimento",
    "estabelecimento|autor|data|avaliacao|texto|resposta|nota_comida|nota_servico",
    "Nome ristorante|Utente|Data recensione|Valutazione|Testo della recensione|Risposta|Cibo|Servizio",
    "locale|autore|data|voto|recensione|risposta_proprietario|voto_cucina|voto_servizio",
    "Restaurantnaam|Naam gast|Datum|Beoordeling|Toelichting|Reactie eigenaar|Eten|Bediening",
    "vestiging|gebruikersnaam|publicatiedatum|cijfer|recensietekst|antwoord|cijfer_eten|cijfer_service",
    "Restoran Adı|Kullanıcı Adı|Yorum Tarihi|Puan|Yorum|İşletme Yanıtı|Lezzet|Servis",
    "ŞUBE|MÜŞTERİ|TARİH|YILDIZ|YORUM METNİ|CEVAP|YEMEK PUANI|HİZMET PUANI",
    "Nama Restoran|Nama Pengguna|Tanggal Ulasan|Bintang|Isi Ulasan|Balasan Pemilik|Makanan|Pelayanan",
    "cabang|pengulas|waktu|penilaian|komentar|tanggapan|nilai_rasa|nilai_layanan",
    "Название ресторана|Имя автора|Дата отзыва|Оценка|Текст отзыва|Ответ заведения|Еда|Обслуживание",
    "филиал|пользователь|дата публикации|рейтинг|комментарий|ответ|оценка кухни|сервис",
    "店舗名|投稿者名|投稿日|総合評価|口コミ本文|オーナーからの返信|料理・味|サービス",
    "店名|ユーザー名|投稿日時|点数|レビュー内容|返信|料理の評価|接客",
    "식당명|작성자|작성일|별점|리뷰 내용|사장님 답글|맛|서비스",
    "매장 이름|닉네임|방문일자|평점|후기|답변|음식 점수|서비스 점수",
]
ROWS = [
    ["Luna", "Ada", "2024-03-01", 5, "Good", "Thank you, and do come back soon", 4, 3],
    ["Heron", "Bo", "2024-03-02", 2, "Cold soup", "We are sorry to hear about that", 1, 2],
    ["Oak", "Cy", "2024-03-03", 4, "Fine", "", 5, 4],
]


@pytest.mark.parametrize("header", HEADERS, ids=range(len(HEADERS)))
def test_headers(read, header):
    content = "\n".join([header, *("|".join(map(str, row)) for row in ROWS)])
    assert read(content).report.layouts[0].roles == dict(zip(ROLES, header.split("|"), strict=True))


def test_ratings(read):
    cells = ["4 estrelas", "Molto buono", "4 van 5", "5 üzerinden 4", "4 dari 5", "Оценка 4 из 5", "5 つ星のうち 4.0"]
    cells += ["별표 5개 중 4개", "4점", "Çok iyi", "Хорошо", "満足"]
    content = "rating|text\n" + "".join(f"{cell}|Visit {n}\n" for n, cell in enumerate(cells))
    assert list(read(content).reviews["rating"]) == [4] * len(cells)


@pytest.mark.parametrize(
    ("day", "cells"),
    [
        (
            "2023-08-15 day",
            "15 Ağustos 2023|Yazıldığı tarih: 15 Ağustos 2023|15 Agustus 2023|15 августа 2023 г.|2023년 8월 15일|"
            "2023. 8. 15.|23.8.15.화|2023年8月15日|15 sierpnia 2023|Ditulis pada 15 Agustus 2023|15. elokuuta 2023|"
            "15 de ago. de 2023|15 ago 2023|15 tháng 8, 2023|15 Αυγούστου 2023|Опубликовано 15 августа 2023 г. в 00:00",
        ),
        ("2023-08-01 month", "Ağustos 2023|август 2023 г.|2023년 8월|2023年8月|ago de 2023|2023/08訪問|augusti 2023"),
        ("2024-06-13 day", "2 hari lalu|2 gün önce|2 дня назад|2일 전|2 日前|há 2 dias|2 giorni fa|2 dagen geleden"),
        ("2024-06-08 week", "seminggu lalu|неделю назад|1주 전|una settimana fa|een week geleden|bir hafta önce"),
        ("2024-04-15 month", "Diedit 2 bulan yang lalu|Изменено 2 месяца назад|2 か月前|2달 전|2 miesiące temu"),
        ("2023-06-15 year", "setahun lalu|год назад|un anno fa|um ano atrás|bir yıl önce|för ett år sedan|1 năm trước"),
    ],
)
def test_dates(day, cells):
    dates = dates_of(cells.split("|"))
    read = dict(zip(cells.split("|"), dates.values.dt.strftime("%Y-%m-%d ") + dates.precision, strict=True))
    assert {cell: found for cell, found in read.items() if found != day} == {}
    assert set(dates.relative) == {not day.startswith("2023-08")}


@pytest.mark.parametrize(
    ("header", "cells"),
    [("Kiedy", "5 stycznia 2023|7 lutego 2023"), ("rsqaWe", "2 minggu lalu|sebulan lalu"), ("date", "2 tháng trước")],
)
def test_a_column_of_foreign_dates_is_found(read, header, cells):
    content = f"stars,{header}\n" + "".join(f"4,{cell}\n" for cell in cells.split("|"))
    assert read(content).reviews["date"].notna().all()


def test_durations_and_weekdays_are_no_dates(read):
    assert "date" not in read("stars,time,day\n4,20 minutes,Friday\n2,45 minutes,Sunday\n").report.layouts[0].roles


@pytest.mark.parametrize(
    ("header", "cells"),
    [("ts_1", ["1712138400", "1717581600"]), ("updated", ["2024-04-03T23:30:00-05:00", "2024-06-05T10:00:00Z"])],
)
def test_an_exact_column_settles_the_order_of_day_and_month(read, header, cells):
    dataset = read(f"stars,review date,{header}\n5,03/04/2024,{cells[0]}\n4,05/06/2024,{cells[1]}\n")
    assert list(dataset.reviews["date"]) == [pd.Timestamp("2024-04-03"), pd.Timestamp("2024-06-05")]
