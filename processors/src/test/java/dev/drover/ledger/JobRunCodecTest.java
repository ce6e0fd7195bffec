package dev.drover.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.JobRun;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobRunCodecTest {
    private static final JobRun ENDED = JobRun.of("0b7c2f0e-55b1-4a55-8f0c-3d0f6d9f7a11", Fixtures.yaml("""
            {startTime: "2026-01-01T00:00:00Z", completionTime: "2026-01-01T00:01:00Z",
             succeeded: 100000, failed: 100000, ready: 0,
             conditions: [{type: Complete, status: "True", reason: MaxFailedIndexesExceeded, message: long}]}"""));

    @Test
    void theStoredFormIsReadAndWrittenAsItWas() {
        Ledger stored = Ledger.blank("l").withValue("jobs", """
                {"Job.batch/shop/a":{"uid":"1"},\
                "Job.batch/shop/b":{"end":{"conditions":[{"status":"True","type":"Failed"}]},"uid":"2"}}""");
        Map<ObjectKey, JobRun> runs = Map.of(
                Fixtures.key("Job.batch/shop/a"),
                new JobRun("1", CanonicalJson.EMPTY),
                Fixtures.key("Job.batch/shop/b"),
                JobRun.of("2", Fixtures.yaml("conditions: [{type: Failed, status: 'True'}]")));
        assertThat(JobRunCodec.read(stored)).isEqualTo(runs);
        assertThat(JobRunCodec.with(Ledger.blank("l"), runs)).isEqualTo(stored);
    }

    @Test
    void anIntentKeepsItsVersion() {
        Map<ObjectKey, JobRun> runs =
                Map.of(Fixtures.key("Job.batch/shop/a"), new JobRun("1", CanonicalJson.EMPTY, "42"));
        assertThat(JobRunCodec.read(JobRunCodec.with(Ledger.blank("l"), runs))).isEqualTo(runs);
    }

    private static Map<ObjectKey, JobRun> longest(int from, int to) {
        Map<ObjectKey, JobRun> runs = new TreeMap<>();
        IntStream.range(from, to)
                .forEach(n -> runs.put(new ObjectKey(Kind.JOB, "n".repeat(63), "%063d".formatted(n)), ENDED));
        return runs;
    }

    @Test
    void anyNumberOfRunsGetsPagesThatFitAConfigMap() {
        List<Map<ObjectKey, JobRun>> pages = JobRunCodec.paginate(List.of(Map.of()), longest(0, 4001));
        assertThat(pages).extracting(Map::size).containsExactly(2000, 2000, 1);
        assertThat(JobRunCodec.with(Ledger.blank("l"), pages.get(0))
                        .value("jobs")
                        .length())
                .isLessThan(900_000);
    }

    @Test
    void aRunNeverMovesToAnotherPageAndEmptyPagesAtTheEndGo() {
        List<Map<ObjectKey, JobRun>> stored = List.of(longest(0, 2000), longest(2000, 4000), longest(4000, 4001));
        Map<ObjectKey, JobRun> runs = longest(3999, 4000);
        runs.putAll(longest(5000, 5001));
        assertThat(JobRunCodec.paginate(stored, runs)).containsExactly(longest(5000, 5001), longest(3999, 4000));
        assertThat(JobRunCodec.paginate(stored, Map.of())).containsExactly(Map.of());
    }
}
