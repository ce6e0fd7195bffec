package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.delivery.PodReader;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The bean {@code pods} of an agent: diagnoses the pods of copies that are not ready, since the hub cannot read them.
 * Any thread may call it.
 */
public final class AgentPodDiagnoser {
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final Duration BETWEEN_READS = Duration.ofMillis(200);

    private final CopyQueries copies;
    private final PodReader reader;
    private final Map<CopyKey, String> diagnoses = new ConcurrentHashMap<>();

    public AgentPodDiagnoser(CopyQueries copies, PodReader reader) {
        this.copies = copies;
        this.reader = reader;
    }

    /** Returns whether the copy needs a diagnosis and was not tracked yet. */
    public boolean startTracking(CopyKey copy) {
        return needsDiagnosis(copy) && diagnoses.putIfAbsent(copy, "") == null;
    }

    /** Whether a wanted copy with pods is not ready. The diagnosis of any other copy is forgotten. */
    public boolean needsDiagnosis(CopyKey key) {
        boolean isNotReady = PodDiagnosis.appliesTo(key.object().kind())
                && copies.get(key)
                        .filter(CopyState::isWanted)
                        .map(CopyState::observed)
                        .filter(observed -> observed.statusDigest().notReadyReason() != null)
                        .isPresent();
        if (!isNotReady) {
            diagnoses.remove(key);
        }
        return isNotReady;
    }

    public CompletableFuture<CopyKey> diagnose(CopyKey copy) {
        return reader.diagnose(copy).thenApply(answer -> {
            diagnoses.computeIfPresent(copy, (same, before) -> PodDiagnosis.stabilize(before, answer.orElse(before)));
            return copy;
        });
    }

    /** The interval grows with the number of copies, which bounds the reads on a small edge. */
    public Duration interval() {
        return Collections.max(List.of(INTERVAL, BETWEEN_READS.multipliedBy(diagnoses.size())));
    }

    String diagnosisOf(CopyKey copy) {
        return diagnoses.getOrDefault(copy, "");
    }
}
