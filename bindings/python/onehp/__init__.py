"""Answers about a hero or a party with capped hit points: exact where that is quick, and otherwise sampled.

>>> import onehp
>>> crypt = onehp.Scenario(hero={"max_hp": 20}, steps=[{"damage": "2d6", "heal": 3, "times": 4}])
>>> round(crypt.run().survival, 4)
0.5378
>>> crypt.min("max_hp", chance=0.95).value
28

`load`, `loads` and `Scenario` make a scenario. Its methods ask the questions: `run` (does the hero survive?), `min` and
`max` (with how little, or how much?), `plan` (in which order?), `best` (by which moves?), `sweep`, `check`, `tune`, `diff`
and `report`. `sample` shares a run among machines. `load_campaign` reads a whole sheet of stages, for several heroes.
"""

import os as _os

from onehp import _native
from onehp._answers import (
    Answer,
    Best,
    CampaignReport,
    Check,
    Checks,
    Difference,
    Each,
    Greatest,
    Groups,
    Least,
    Plan,
    Report,
    Run,
    Sweep,
)
from onehp._campaign import Campaign
from onehp._errors import Error, InvalidError, LimitError, Notice, StoppedError, UnsupportedError
from onehp._fields import Record
from onehp._load import load, load_campaign, loads
from onehp._sample import Sample, SamplePart
from onehp._scenario import Scenario
from onehp._tuning import Tuning, Tunings

__all__ = [
    "Answer",
    "Best",
    "Campaign",
    "CampaignReport",
    "Check",
    "Checks",
    "Difference",
    "Each",
    "Error",
    "Greatest",
    "Groups",
    "InvalidError",
    "Least",
    "LimitError",
    "Notice",
    "Plan",
    "Record",
    "Report",
    "Run",
    "Sample",
    "SamplePart",
    "Scenario",
    "StoppedError",
    "Sweep",
    "Tuning",
    "Tunings",
    "UnsupportedError",
    "load",
    "load_campaign",
    "loads",
]
__version__ = _native.VERSION

# Tracebacks, help and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.note_fork)
