"""What a manager takes away: one HTML file, and a workbook. Neither holds a reviewer's name or id."""
