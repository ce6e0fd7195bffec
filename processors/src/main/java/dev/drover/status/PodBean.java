package dev.drover.status;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.delivery.PodReader;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The bean {@code pods}: reads the edge's pods of each copy that a policy's status lists as not ready. */
public record PodBean(PodDiagnosisCache diagnoses, PodReader reader) {
    public boolean isListed(CopyKey copy) {
        return diagnoses.isListed(copy);
    }

    /** Reads and records a copy's diagnosis. Returns the policies whose status that changes. */
    public CompletableFuture<Set<ObjectKey>> diagnose(CopyKey copy) {
        return reader.diagnose(copy).thenApply(answer -> diagnoses.record(copy, answer));
    }

    public Duration interval() {
        return diagnoses.interval();
    }
}
