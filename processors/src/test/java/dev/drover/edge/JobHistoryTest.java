package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.kube.Reply;
import dev.drover.model.Document;
import dev.drover.model.Run;
import dev.drover.plan.Outcome;
import org.junit.jupiter.api.Test;

class JobHistoryTest {
    private static final Outcome UNKNOWN = new Outcome.JobMayHaveRun(new Run("u", Document.EMPTY));

    private static Outcome read(int code, String body) {
        return JobHistory.read(
                Fixtures.key("Job.batch/shop/a"), new Run("u", Document.EMPTY, "42"), new Reply(code, body));
    }

    private static String event(String type, String status) {
        return Fixtures.yaml("{type: %s, object: {metadata: {annotations: {drover.dev/source-uid: u}}, status: %s}}"
                        .formatted(type, status))
                + "\n";
    }

    @Test
    void onlyAWholeReplayWithoutEventsShowsThatTheJobWasNeverCreated() {
        assertThat(read(200, "")).isEqualTo(new Outcome.JobNeverCreated());
        assertThat(read(200, "{\"type\": \"ERROR\", \"object\": {\"code\": 410}}\n"))
                .isEqualTo(UNKNOWN);
        assertThat(read(410, "")).isEqualTo(UNKNOWN);
        assertThat(read(503, "")).isInstanceOf(Outcome.Unanswered.class);
        assertThat(read(0, "reset")).isInstanceOf(Outcome.Unanswered.class);
    }

    @Test
    void aReplayWithoutEventsCountsOnlyIfTheControlShowsThatEventsArrive() {
        String added = event("ADDED", "{}");
        assertThat(JobHistory.readControl(new Reply(200, added))).isEqualTo(new Outcome.JobNeverCreated());
        assertThat(JobHistory.readControl(new Reply(403, ""))).isEqualTo(new Outcome.JobNeverCreated());
        assertThat(JobHistory.readControl(new Reply(200, ""))).isInstanceOf(Outcome.Unanswered.class);
        assertThat(JobHistory.readControl(new Reply(200, "<html/>"))).isInstanceOf(Outcome.Unanswered.class);
        assertThat(JobHistory.readControl(new Reply(503, ""))).isInstanceOf(Outcome.Unanswered.class);
    }

    @Test
    void aJobThatCameAndWentKeepsTheEndThatItHad() {
        String complete = "{conditions: [{type: Complete, status: 'True'}]}";
        assertThat(read(200, event("ADDED", "{}") + event("DELETED", "{}"))).isEqualTo(UNKNOWN);
        assertThat(read(200, event("ADDED", "{}") + event("DELETED", complete)))
                .isEqualTo(new Outcome.JobMayHaveRun(Run.of("u", Fixtures.yaml(complete))));
    }
}
