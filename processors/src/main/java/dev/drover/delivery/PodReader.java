package dev.drover.delivery;

import dev.drover.core.CopyKey;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Finds out why the worst pod of a copy waits or last exited. It never fails. */
@FunctionalInterface
public interface PodReader {
    /** As worded by {@link dev.drover.report.rules.PodDiagnosis}. Empty if the edge gave no answer. */
    CompletableFuture<Optional<String>> diagnose(CopyKey copy);
}
