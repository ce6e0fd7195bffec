package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.kube.Ledger;
import dev.drover.model.Document;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunNotesTest {
    private static final Run ENDED = Run.of("0b7c2f0e-55b1-4a55-8f0c-3d0f6d9f7a11", Fixtures.yaml("""
            {startTime: "2026-01-01T00:00:00Z", completionTime: "2026-01-01T00:01:00Z",
             succeeded: 100000, failed: 100000, ready: 0,
             conditions: [{type: Complete, status: "True", reason: MaxFailedIndexesExceeded, message: long}]}"""));

    @Test
    void theStoredFormIsReadAndWrittenAsItWas() {
        Ledger stored = Ledger.blank("l").withNote("jobs", """
                {"Job.batch/shop/a":{"uid":"1"},\
                "Job.batch/shop/b":{"end":{"conditions":[{"status":"True","type":"Failed"}]},"uid":"2"}}""");
        Map<ObjectKey, Run> runs = Map.of(
                Fixtures.key("Job.batch/shop/a"),
                new Run("1", Document.EMPTY),
                Fixtures.key("Job.batch/shop/b"),
                Run.of("2", Fixtures.yaml("conditions: [{type: Failed, status: 'True'}]")));
        assertThat(RunNotes.read(stored)).isEqualTo(runs);
        assertThat(RunNotes.with(Ledger.blank("l"), runs, Set.of())).isEqualTo(stored);
    }

    @Test
    void runsNeverFillTheLedgerNorPushOutOneThatItHas() {
        Map<ObjectKey, Run> runs = new TreeMap<>();
        IntStream.range(0, 3000)
                .forEach(n -> runs.put(new ObjectKey(Kind.JOB, "n".repeat(63), "%063d".formatted(n)), ENDED));
        ObjectKey last = Collections.max(runs.keySet());
        Ledger ledger = RunNotes.with(Ledger.blank("l"), runs, Set.of(last));
        assertThat(RunNotes.read(ledger)).hasSize(RunNotes.MOST).containsKey(last);
        assertThat(ledger.note("jobs").length()).isLessThan(900_000);
    }
}
