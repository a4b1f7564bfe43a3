"""Files to problems and claims: tables, answer keys and notes."""
