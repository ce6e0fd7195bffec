package dev.drover.pull.hub;

import dev.drover.delivery.PodReader;
import dev.drover.pull.format.AgentCopyStatus;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Owns the {@link DesiredMailbox} of each edge of one transport, and a lock for each edge. */
public interface DesiredMailboxes {

    /** Runs a function under an edge's lock. */
    <T> T withMailbox(String edge, Function<DesiredMailbox, T> function);

    /** Answers with the pod diagnoses that the agents have reported. */
    default PodReader reportedPods() {
        return copy -> CompletableFuture.completedFuture(
                withMailbox(copy.edge(), mailbox -> Optional.ofNullable(mailbox.status(copy.object())))
                        .map(AgentCopyStatus::podDiagnosis));
    }
}
