package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests that the records of Jobs continue in further ConfigMaps once an edge's ledger is full. */
@PushOnly("an agent keeps the ledger with the same code")
@Tag("slow")
class ManyJobsIT extends FleetTestBase {
    private static final String JOB =
            "spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}";

    /** The ledger is filled with records of one hub Job under 2,000 names, which is quicker than sending Jobs. */
    @Test
    void theRecordOfThe2001stJobIsKeptOnASecondPageThatGoesWithIt() {
        ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "one-more");
        ObjectRef filler = job.named("filler");
        hub.apply(filler, JOB);
        String uid = hub.uid(filler);
        drover.kill();
        ObjectNode records = Json.object();
        IntStream.range(0, 2000)
                .forEach(n -> records.putObject("Job.batch/" + ns + "/j" + n).put("uid", uid));
        ObjectRef ledger = LedgerRefs.ofEdge(hub);
        edge1.patch(ledger, Json.object().set("data", Json.object().put("jobs", Json.write(records))));
        hub.apply(job, JOB);
        propagate(policy, only(edge1), "{namespaces: [%s], names: [one-more]}".formatted(ns));
        drover.start();

        awaitOn(job, edge1);
        ObjectRef page = ledger.named(ledger.name().replace("ledger-", "jobs-") + "-1");
        eventually(() -> assertThat(edge1.get(page).at("/data/jobs").asText())
                .contains(hub.uid(job))
                .doesNotContain("intent"));
        drover.kill();
        edge1.delete(job);
        drover.start();
        eventually(() -> assertThat(awaitProblem(edge1, job, "NotReady")).contains("may have run"));

        hub.delete(job);
        hub.delete(filler);
        eventually(() -> assertThat(edge1.get(ledger).at("/data/jobs").asText()).isEmpty());
        eventually(() -> assertThat(edge1.has(page)).isFalse());
    }
}
