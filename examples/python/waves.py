"""The least level with which each class meets each stage's target, as a chart. It needs pandas and matplotlib.

python waves.py [OUT.png]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import onehp
import pandas as pd

GAME = Path(__file__).parents[1] / "campaign"

campaign = onehp.load_campaign(GAME / "stages.csv", by="Stage", hero=[GAME / "knight.toml", GAME / "ranger.toml"])
least = pd.DataFrame(campaign.min("level", chance="{Target}").groups)
levels = least.pivot_table(index="group", columns="hero", values="value", sort=False)
print(levels)
levels.plot(marker="o", xlabel="Stage", ylabel="Least level", figsize=(7, 3.6))
plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "waves.png", bbox_inches="tight")
