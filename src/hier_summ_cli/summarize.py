"""hier-summ summarize: the minutes of files, folders and corpora, in one process or several."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import torch
from accelerate import PartialState
from accelerate.utils import gather_object, get_cpu_distributed_information
from tqdm import tqdm

from hier_summ.errors import InputError
from hier_summ.summarizer import Summarizer
from hier_summ.summary import Summary
from hier_summ.transcript import Transcript
from hier_summ.writer import Writer
from hier_summ_cli.arguments import reading_options
from hier_summ_cli.complaints import BAD_INPUT, complain
from hier_summ_cli.destination import Destination
from hier_summ_cli.meetings import Meeting, find_meetings, is_corpus, list_folder

BATCH_SIZE = 16  # meetings of a corpus, for each process


@dataclass(frozen=True)
class Outcome:
    """What a process hands to the one that writes."""

    stem: str
    report: str | None  # None if the meeting failed
    messages: tuple[str, ...]


@dataclass(frozen=True)
class Worker:
    summarizer: Summarizer
    writer: Writer | None
    words: int | None
    render: Callable[[Summary], str]

    def __call__(self, meetings: Sequence[Meeting]) -> list[Outcome]:
        """Summarize the meetings together. If that fails, summarize each alone, so that only the bad ones are lost."""
        try:
            summaries = self._summarize([meeting.read() for meeting in meetings])
        except (InputError, OSError) as error:
            if len(meetings) > 1:
                return [outcome for meeting in meetings for outcome in self([meeting])]
            return [Outcome(meetings[0].stem, None, (_about(meetings[0], str(error)),))]
        return [
            Outcome(meeting.stem, self.render(summary), tuple(_about(meeting, notice) for notice in summary.notices))
            for meeting, summary in zip(meetings, summaries, strict=True)
        ]

    def _summarize(self, transcripts: list[Transcript]) -> list[Summary]:
        summaries = self.summarizer.summarize(transcripts, words=self.words) if transcripts else []
        return list(map(self.writer.rewrite, summaries)) if self.writer else summaries


def run(arguments: Namespace) -> int:
    # PartialState is global and changes how torch runs, so it is made only under a launcher.
    launched = get_cpu_distributed_information().world_size > 1
    state = PartialState(cpu=not torch.accelerator.is_available()) if launched else None
    writes = state is None or state.is_main_process
    files, messages, failed = _list_files(arguments.files)
    for message in messages if writes else ():
        complain(message)
    if not files:
        return BAD_INPUT
    destination = Destination.choose(arguments.output, arguments.format, arguments.files, files)
    device = state.device if state else None
    summarizer = Summarizer.load(arguments.model, device=device)
    writer = Writer.load(arguments.writer, device) if arguments.writer else None
    meetings = find_meetings(files, **reading_options(arguments))
    outcomes = _share_out(meetings, Worker(summarizer, writer, arguments.words, destination.render), state)
    if writes:
        failed |= _deliver(outcomes, destination)
    else:
        deque(outcomes, maxlen=0)
    if state:
        state.destroy_process_group()
    # A launcher kills all processes when one fails, so only the one that writes may fail.
    return BAD_INPUT if failed and writes else 0


def _list_files(names: Sequence[str]) -> tuple[list[str], list[str], bool]:
    """Each file to read, once; what to tell the user about the folders; and whether one had nothing to read."""
    files, messages, failed = [], [], False
    for name in names:
        if name == "-" or not Path(name).is_dir():
            files.append(name)
            continue
        found, unknown = list_folder(Path(name))
        files += found
        if not found:
            messages.append(f"{name}: the folder holds no transcripts or recordings")
            failed = True
        elif unknown:
            messages.append(f"{name}: passed over {len(unknown)} file(s) of other kinds, such as {unknown[0]}")
    return list(dict.fromkeys(files)), messages, failed


def _share_out(meetings: Iterable[Meeting], worker: Worker, state: PartialState | None) -> Iterator[Outcome]:
    """Every meeting's outcome, in order. Each process works on its share of a round, and gets the others' results."""
    for in_corpus, group in groupby(meetings, key=lambda meeting: meeting.in_corpus):
        # A file may be hours of audio, and standard input can be read only once, so files go one at a time.
        size = (BATCH_SIZE if in_corpus else 1) * (state.num_processes if state else 1)
        while batch := list(islice(group, size)):
            if state is None:
                yield from worker(batch)
                continue
            share = -(-len(batch) // state.num_processes)
            yield from gather_object(worker(batch[state.process_index * share :][:share]))


def _deliver(outcomes: Iterable[Outcome], destination: Destination) -> bool:
    """Write the reports and tell the messages, under a progress bar. Returns whether any meeting failed."""
    total = None if any(map(is_corpus, destination.inputs)) else len(destination.inputs)
    hidden = total == 1 or not sys.stderr.isatty()
    failed = False
    with destination.open() as write, tqdm(total=total, unit=" meetings", leave=False, disable=hidden) as progress:
        for outcome in outcomes:
            progress.clear()
            for message in outcome.messages:
                complain(message)
            if outcome.report is None:
                failed = True
            else:
                write(outcome.stem, outcome.report)
            progress.update()
            progress.refresh()
    return failed


def _about(meeting: Meeting, message: str) -> str:
    """The message behind the meeting's name, once: the library may have begun it with the name or the id."""
    for name in (meeting.name, Path(meeting.name).name, meeting.stem, Transcript.id):
        message = message.removeprefix(f"{name}: ")
    return f"{meeting.name}: {message}"
