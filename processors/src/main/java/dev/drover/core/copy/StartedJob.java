package dev.drover.core.copy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;

/**
 * A Job whose hub status shows that it has started or ended, from which an edge's lost ledger is rebuilt. The key is
 * the Job's on that edge, and the UID is its UID on the hub. It is complete once it has completed on all its edges.
 */
public record StartedJob(ObjectKey key, String uid, boolean isComplete) {
    /** The record for the ledger. A Job that has failed or still runs on some edge gives no result for this edge. */
    public JobRun asRun() {
        if (!isComplete) {
            return new JobRun(uid, CanonicalJson.EMPTY);
        }
        ObjectNode status = Json.object();
        status.putArray("conditions").addObject().put("type", "Complete").put("status", "True");
        return JobRun.of(uid, status);
    }
}
