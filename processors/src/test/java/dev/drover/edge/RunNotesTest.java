package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.kube.Ledger;
import dev.drover.model.Document;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import java.util.List;
import java.util.Map;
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
        assertThat(RunNotes.with(Ledger.blank("l"), runs)).isEqualTo(stored);
    }

    @Test
    void anIntentKeepsItsVersion() {
        Map<ObjectKey, Run> runs = Map.of(Fixtures.key("Job.batch/shop/a"), new Run("1", Document.EMPTY, "42"));
        assertThat(RunNotes.read(RunNotes.with(Ledger.blank("l"), runs))).isEqualTo(runs);
    }

    private static Map<ObjectKey, Run> longest(int from, int to) {
        Map<ObjectKey, Run> runs = new TreeMap<>();
        IntStream.range(from, to)
                .forEach(n -> runs.put(new ObjectKey(Kind.JOB, "n".repeat(63), "%063d".formatted(n)), ENDED));
        return runs;
    }

    @Test
    void anyNumberOfRunsGetsPagesThatFitAConfigMap() {
        List<Map<ObjectKey, Run>> pages = RunNotes.paginate(List.of(Map.of()), longest(0, 4001));
        assertThat(pages).extracting(Map::size).containsExactly(2000, 2000, 1);
        assertThat(RunNotes.with(Ledger.blank("l"), pages.get(0)).note("jobs").length())
                .isLessThan(900_000);
    }

    @Test
    void aRunNeverMovesToAnotherPageAndEmptyPagesAtTheEndGo() {
        List<Map<ObjectKey, Run>> stored = List.of(longest(0, 2000), longest(2000, 4000), longest(4000, 4001));
        Map<ObjectKey, Run> runs = longest(3999, 4000);
        runs.putAll(longest(5000, 5001));
        assertThat(RunNotes.paginate(stored, runs)).containsExactly(longest(5000, 5001), longest(3999, 4000));
        assertThat(RunNotes.paginate(stored, Map.of())).containsExactly(Map.of());
    }
}
