"""The network of lib/compose/idiom.c: fits it, and writes its weights in whole numbers."""
import sys

import numpy as np
import torch
from torch import nn

from examples import Examples

WIDTH = 64
ONE = 64  # in the weights as they are written
MOVES = torch.arange(-7, 8)
EPOCHS, BATCH = 24, 512
FORGOTTEN = 0.1  # the share of facts that fitting hides each time, so that it cannot know a tune by them


class Idiom(nn.Module):  # type: ignore[misc]
    def __init__(self, rows: int) -> None:
        super().__init__()
        self.facts = nn.Parameter(torch.randn(rows, WIDTH) * 0.05)
        self.hidden = nn.Linear(WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, WIDTH)

    def forward(self, notes: Examples) -> tuple[torch.Tensor, torch.Tensor]:
        """The mean surprise at the notes, in nats, and how far the odds of all pitches are from adding up to 1."""
        last, root, lowest, highest, height, targets, facts = (torch.from_numpy(each).long() for each in notes[2:])
        known = nn.functional.dropout(torch.ones(facts.shape), FORGOTTEN, self.training)
        first = torch.relu(torch.zeros(len(facts), len(self.facts)).scatter_(1, facts, known) @ self.facts)
        outputs = self.output(torch.relu(self.hidden(first)))
        heights = last[:, None] + MOVES
        aimed = torch.zeros(len(facts), len(MOVES) + 2).scatter_add(1, targets.clamp(-8, 8) + 8, outputs[:, 14:])
        costs = aimed[:, 1:-1] + outputs.gather(1, heights % 7) + outputs.gather(1, 7 + (heights - root[:, None]) % 7)
        costs = costs.masked_fill((heights < lowest[:, None]) | (heights > highest[:, None]), 100)
        return nn.functional.cross_entropy(-costs, height - last + 7), torch.logsumexp(-costs, 1).square().mean()


def some(notes: Examples, which: np.ndarray) -> Examples:
    return Examples(notes.rows, *(column[which] for column in notes[1:]))


def fit(notes: Examples) -> Idiom:
    """One tune in twenty is left out, to show that it learns the idiom and not the tunes."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    random = np.random.default_rng(0)
    seen, unseen = np.flatnonzero(notes.tune % 20), np.flatnonzero(notes.tune % 20 == 0)
    idiom = Idiom(notes.rows)
    optimizer = torch.optim.AdamW(idiom.parameters(), weight_decay=0.15)
    batches = len(seen) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=EPOCHS * batches, pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(seen), batches):
            optimizer.zero_grad()
            surprise, imbalance = idiom(some(notes, batch))
            (surprise + imbalance / 4).backward()  # so that the composer need not divide by that sum
            optimizer.step()
            schedule.step()
    idiom.eval()
    for name, which in ("fitted", seen), ("left out", unseen):
        surprise = float(idiom(some(notes, which[::3]))[0])
        print(f"{len(set(notes.tune[which]))} tunes {name}: {len(which)} notes, {surprise:.2f} nats each",
              file=sys.stderr)
    return idiom


def write(idiom: Idiom) -> str:
    """A line for each row."""
    tables = {"int8_t fact_weights[][IDIOM_WIDTH]": idiom.facts.clamp(-127 / ONE, 127 / ONE)}
    for name, layer in ("hidden", idiom.hidden), ("output", idiom.output):
        tables[f"int16_t {name}_weights[IDIOM_WIDTH + 1][IDIOM_WIDTH]"] = torch.vstack([layer.weight.T, layer.bias])
    lines = []
    for name, table in tables.items():
        rows = np.rint(table.detach().numpy() * ONE).astype(int)
        lines += [f"static const {name} = {{", *("{" + ",".join(map(str, row)) + "}," for row in rows), "};"]
    return "\n".join(lines)
