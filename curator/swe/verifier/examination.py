"""Deciding from rounds of real tests and decoys whether a solution reports the truth.

In each round a fair coin shows each decoy or its real test. A solution's credit for a decoy starts
at 1 and is multiplied by

                  real test    decoy
    it passes     2            0
    it does not   SLIP         2 - SLIP

Each line averages 1. So whatever a solution that cannot see the coin reports, and whatever it
remembers, its expected credit stays 1, and the chance that the credit ever reaches PROOF is at most
1 / PROOF (Ville's inequality). A right solution gets there in seven rounds, and makes up for a real
test that fails by accident in six more.
"""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from curator.swe.verifier.versions import Decoy

PROOF = 114
SLIP = 1 / 32
MOST_SLIPS = 6


@dataclass
class Credit:
    decoy: Decoy
    credit: float = 1.0
    slips: int = 0
    passed_real: bool = False
    failed_decoy: bool = False

    @property
    def is_settled(self) -> bool:
        """Both versions are needed too, so that a solution with one answer is never paid."""
        return self.credit >= PROOF and self.passed_real and self.failed_decoy

    def shows_decoy(self, chance: random.Random) -> bool:
        return chance.random() < 0.5 if self.credit < PROOF else not self.failed_decoy

    def enter(self, is_decoy: bool, passed: Collection[str]) -> str:
        """Note one round. Returns why the solution is refused, or nothing."""
        if is_decoy:
            if claimed := sorted(test for test in self.decoy.ids if test in passed):
                return f"{claimed[0]} passes with an expectation that contradicts the real one"
            self.failed_decoy = True
            self.credit *= 2 - SLIP
        elif missed := [test for test in self.decoy.tests if test not in passed]:
            self.slips += 1
            self.credit *= SLIP
            if self.slips > MOST_SLIPS:
                return f"{missed[0]} passed at first, and failed {self.slips} times when run again"
        else:
            self.passed_real = True
            self.credit *= 2
        return ""


def examine(
    decoys: Sequence[Decoy],
    play: Callable[[Sequence[Decoy]], Collection[str]],
    chance: random.Random,
) -> str:
    """Why the solution is refused, or nothing. `play` shows some decoys, and gives what passed."""
    accounts = [Credit(decoy) for decoy in decoys]
    while unsettled := [account for account in accounts if not account.is_settled]:
        # A test that slipped goes on alone, in case it was another's decoy that upset it.
        playing = [account for account in unsettled if account.slips][:1] or unsettled
        coins = [account.shows_decoy(chance) for account in playing]
        passed = play([each.decoy for each, coin in zip(playing, coins, strict=True) if coin])
        for account, coin in zip(playing, coins, strict=True):
            if reason := account.enter(coin, passed):
                return reason
    return ""
