"""The pages of `verify`'s report. A module of sections names its own in `APPENDIX`."""

from analysis.report.document import Appendix

MAIN_LINE = None
CLAIMS = Appendix("claims", "The claims: rules, evidence and error rates")
GROWTH = Appendix("growth", "Growth, δ and the accuracy of the searches")
TESTS = Appendix("tests", "Tests and model selection")
EXPERIMENTS = Appendix("experiments", "The experiments of the paper and the slides")
OTHER = Appendix("other", "Other models")
DESIGN = Appendix("design", "The design of each study")
APPENDICES = (CLAIMS, GROWTH, TESTS, EXPERIMENTS, OTHER, DESIGN)
