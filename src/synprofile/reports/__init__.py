"""PAN XML, tables and HTML pages."""
