"""Lecture notes to problems. Each format becomes lines of text, and one finder reads those."""

# By suffix: the module that reads a format, and its function. They load when they are needed.
FORMATS = {
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd"], ("markdown", "read_markdown")),
    **dict.fromkeys([".txt", ".text"], ("lines", "read_plain")),
    **dict.fromkeys([".tex", ".rnw"], ("latex", "read_latex")),
    **dict.fromkeys([".html", ".htm"], ("html", "read_html")),
    ".ipynb": ("notebook", "read_notebook"),
}
