"""Giving today's verifier to tasks that were stored with an earlier one."""

from curator.swe.upgrade.batch import Upgrade, upgrade_tasks
from curator.swe.upgrade.task import UpgradeOptions

__all__ = ["Upgrade", "UpgradeOptions", "upgrade_tasks"]
