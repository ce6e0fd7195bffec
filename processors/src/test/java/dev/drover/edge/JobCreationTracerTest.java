package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.kube.ApiResponse;
import org.junit.jupiter.api.Test;

class JobCreationTracerTest {
    private static final RequestOutcome UNKNOWN =
            new RequestOutcome.JobMayHaveRun(new JobRun("u", CanonicalJson.EMPTY));

    private static RequestOutcome read(int code, String body) {
        return JobCreationTracer.read(
                Fixtures.key("Job.batch/shop/a"),
                new JobRun("u", CanonicalJson.EMPTY, "42"),
                new ApiResponse(code, body));
    }

    private static String event(String type, String status) {
        return Fixtures.yaml("{type: %s, object: {metadata: {annotations: {drover.dev/source-uid: u}}, status: %s}}"
                        .formatted(type, status))
                + "\n";
    }

    @Test
    void onlyAWholeReplayWithoutEventsShowsThatTheJobWasNeverCreated() {
        assertThat(read(200, "")).isEqualTo(new RequestOutcome.JobNeverCreated());
        assertThat(read(200, "{\"type\": \"ERROR\", \"object\": {\"code\": 410}}\n"))
                .isEqualTo(UNKNOWN);
        assertThat(read(410, "")).isEqualTo(UNKNOWN);
        assertThat(read(503, "")).isInstanceOf(RequestOutcome.NoResponse.class);
        assertThat(read(0, "reset")).isInstanceOf(RequestOutcome.NoResponse.class);
    }

    @Test
    void aReplayWithoutEventsCountsOnlyIfTheControlShowsThatEventsArrive() {
        String added = event("ADDED", "{}");
        assertThat(JobCreationTracer.readControl(new ApiResponse(200, added)))
                .isEqualTo(new RequestOutcome.JobNeverCreated());
        assertThat(JobCreationTracer.readControl(new ApiResponse(403, "")))
                .isEqualTo(new RequestOutcome.JobNeverCreated());
        assertThat(JobCreationTracer.readControl(new ApiResponse(200, "")))
                .isInstanceOf(RequestOutcome.NoResponse.class);
        assertThat(JobCreationTracer.readControl(new ApiResponse(200, "<html/>")))
                .isInstanceOf(RequestOutcome.NoResponse.class);
        assertThat(JobCreationTracer.readControl(new ApiResponse(503, "")))
                .isInstanceOf(RequestOutcome.NoResponse.class);
    }

    @Test
    void aJobThatCameAndWentKeepsTheEndThatItHad() {
        String complete = "{conditions: [{type: Complete, status: 'True'}]}";
        assertThat(read(200, event("ADDED", "{}") + event("DELETED", "{}"))).isEqualTo(UNKNOWN);
        assertThat(read(200, event("ADDED", "{}") + event("DELETED", complete)))
                .isEqualTo(new RequestOutcome.JobMayHaveRun(JobRun.of("u", Fixtures.yaml(complete))));
    }
}
