"""Tables in; fits, verdicts, figures and reports out. Nothing here simulates."""
