"""Public tables with a response, from scikit-learn, statsmodels and R."""

import io
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets as scikit_learn
from statsmodels import datasets as statsmodels

from asymptotics.numerics.checks import Floats
from benchmarks.peers.r import has_package, run


class RealTable(NamedTuple):
    source: str  # "sklearn", "statsmodels" or an R package
    name: str
    response: str = "target"  # a column, or an expression in the columns
    inputs: str = ""  # column names; by default all that the response does not use

    def frame(self) -> pd.DataFrame | None:
        if self.source == "sklearn":
            return getattr(scikit_learn, f"load_{self.name}")(as_frame=True).frame
        if self.source == "statsmodels":
            return getattr(statsmodels, self.name).load_pandas().data
        if not has_package(self.source):
            return None
        program = f"write.csv({self.source}::{self.name}, row.names = FALSE)"
        return pd.read_csv(io.StringIO(run(program, np.zeros((1, 1)))), keep_default_na=False, na_values="NA")

    def load(self) -> tuple[Floats, np.ndarray] | None:
        """The complete rows, with categories as 0/1 columns. None if the table's R package is absent."""
        if (frame := self.frame()) is None:
            return None
        y = frame[self.response] if self.response in frame else frame.eval(self.response)
        x = frame[self.inputs.split() or [name for name in frame if name not in self.response.split()]]
        complete = x.notna().all(axis=1) & y.notna()
        return pd.get_dummies(x[complete], drop_first=True).to_numpy(float), np.asarray(y[complete])


_CARS = "MPG.city EngineSize Horsepower RPM Fuel.tank.capacity Passengers Length Width Weight"

# The defaults were developed on the first list of each kind. The second was fixed at the same time.
MEASUREMENTS = (
    RealTable("sklearn", "diabetes"),
    RealTable("statsmodels", "ccard", "AVGEXP"),
    RealTable("statsmodels", "engel", "foodexp"),
    RealTable("MASS", "birthwt", "bwt", "age lwt race smoke ptl ht ui ftv"),
    RealTable("MASS", "Boston", "medv", "crim zn indus chas nox rm age dis rad tax ptratio lstat"),
    RealTable("MASS", "Cars93", "Price", _CARS),
    RealTable("MASS", "cpus", "perf", "syct mmin mmax cach chmin chmax"),
    RealTable("MASS", "mammals", "brain"),
    RealTable("MASS", "mcycle", "accel"),
    RealTable("MASS", "quine", "Days"),
    RealTable("MASS", "UScrime", "y"),
    RealTable("datasets", "airquality", "Ozone"),
    RealTable("datasets", "mtcars", "mpg"),
    RealTable("datasets", "swiss", "Fertility"),
)
HELD_OUT_MEASUREMENTS = (
    RealTable("statsmodels", "cancer", "cancer"),
    RealTable("statsmodels", "fair", "affairs"),
    RealTable("statsmodels", "grunfeld", "invest", "value capital year"),
    RealTable("statsmodels", "statecrime", "murder"),
    RealTable("MASS", "cats", "Hwt"),
    RealTable("MASS", "epil", "y", "trt base age period"),
    RealTable("MASS", "GAGurine", "GAG"),
    RealTable("MASS", "gilgais", "c80"),
    RealTable("MASS", "hills", "time"),
    RealTable("MASS", "nlschools", "lang", "IQ GS SES COMB"),
    RealTable("MASS", "UScereal", "calories", "protein fat sodium fibre carbo sugars potassium"),
    RealTable("MASS", "VA", "stime", "treat age Karn diag.time cell prior"),
    RealTable("MASS", "whiteside", "Gas"),
    RealTable("datasets", "attenu", "accel", "mag dist"),
    RealTable("datasets", "attitude", "rating"),
    RealTable("datasets", "LifeCycleSavings", "sr"),
    RealTable("datasets", "quakes", "stations"),
    RealTable("datasets", "rock", "perm"),
    RealTable("datasets", "trees", "Volume"),
    RealTable("datasets", "USArrests", "Murder"),
)
LABELS = (
    RealTable("sklearn", "breast_cancer"),
    RealTable("sklearn", "iris"),
    RealTable("statsmodels", "anes96", "vote", "logpopul TVnews selfLR ClinLR DoleLR PID age educ income"),
    RealTable("MASS", "bacteria", "y", "trt week"),
    RealTable("MASS", "birthwt", "low", "age lwt race smoke ptl ht ui ftv"),
    RealTable("MASS", "cats", "Sex"),
    RealTable("MASS", "crabs", "sex", "FL RW CL CW BD"),
    RealTable("MASS", "fgl", "type"),
    RealTable("MASS", "Pima.te", "type"),
    RealTable("MASS", "synth.tr", "yc"),
    RealTable("mclust", "diabetes", "class"),
)
HELD_OUT_LABELS = (
    RealTable("sklearn", "wine"),
    RealTable("statsmodels", "anes96", "PID", "logpopul selfLR age educ income"),
    RealTable("statsmodels", "fair", "affairs > 0"),
    RealTable("statsmodels", "modechoice", "choice", "ttme invc invt gc hinc psize"),
    RealTable("statsmodels", "spector", "GRADE"),
    RealTable("MASS", "biopsy", "class", "V1 V2 V3 V4 V5 V6 V7 V8 V9"),
    RealTable("MASS", "Cars93", "Origin", _CARS),
    RealTable("MASS", "Melanoma", "status", "sex age year thickness ulcer"),
    RealTable("MASS", "Pima.tr", "type"),
    RealTable("MASS", "shuttle", "use"),
    RealTable("MASS", "survey", "Sex", "Wr.Hnd NW.Hnd Pulse Height Age"),
    RealTable("mclust", "banknote", "Status"),
    RealTable("mclust", "thyroid", "Diagnosis"),
    RealTable("datasets", "infert", "case", "education age parity induced spontaneous"),
)
