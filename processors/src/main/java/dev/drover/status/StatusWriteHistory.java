package dev.drover.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers the hub's answers to each object's last status writes, so that no status is sent twice in vain. The status
 * queue calls it, for one object from one thread at a time.
 */
final class StatusWriteHistory {
    /** The hub may store a status in another form than it was sent in, as when a schema gives it defaults. */
    private record Written(String previousVersion, String hash, String version) {}

    private record Refused(Set<String> hashes, Problem problem) {}

    private final Map<ObjectKey, Written> written = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Refused> refused = new ConcurrentHashMap<>();

    /** The first candidate that the hub has not found invalid. Empty if writing it now would change nothing. */
    Optional<CanonicalJson> firstWorthSending(HubObject object, List<CanonicalJson> candidates) {
        Refused before = refused.get(object.key());
        Set<String> hashes = before == null ? Set.of() : before.hashes();
        if (!hashes.isEmpty() && !hashes.contains(hashWithoutTimes(candidates.get(0)))) {
            refused.remove(object.key());
            hashes = Set.of();
        }
        Set<String> invalid = hashes;
        return candidates.stream()
                .filter(status -> invalid.isEmpty() || !invalid.contains(hashWithoutTimes(status)))
                .findFirst()
                .filter(status -> !isRedundant(object, status));
    }

    private boolean isRedundant(HubObject object, CanonicalJson status) {
        Written last = written.get(object.key());
        if (last == null) {
            return false;
        }
        // Until the watch has shown the last write, another could only conflict. Its event starts the next attempt.
        return object.resourceVersion().equals(last.version())
                ? last.hash().equals(hashWithoutTimes(status))
                : object.resourceVersion().equals(last.previousVersion());
    }

    /** A condition that the hub has not stored gets a new time on each reconcile, yet the status is the same. */
    private static String hashWithoutTimes(CanonicalJson status) {
        ObjectNode tree = status.tree();
        tree.path("conditions").forEach(condition -> Json.remove(condition, "", "lastTransitionTime"));
        return CanonicalJson.of(tree).hash();
    }

    void record(StatusWrite write, StatusWriter.Result result) {
        ObjectKey key = write.object().key();
        String hash = hashWithoutTimes(write.status());
        if (result.outcome() == StatusWriter.Outcome.WRITTEN) {
            written.put(key, new Written(write.object().resourceVersion(), hash, result.detail()));
            refused.computeIfPresent(key, (same, before) -> before.hashes().isEmpty() ? null : before);
        } else if (result.outcome() != StatusWriter.Outcome.STALE) {
            Refused before = refused.get(key);
            Set<String> hashes = new HashSet<>(before == null ? Set.of() : before.hashes());
            if (result.outcome() == StatusWriter.Outcome.INVALID) {
                hashes.add(hash);
            }
            String message = "the hub did not take its status: " + result.detail();
            refused.put(key, new Refused(hashes, new Problem(ProblemReason.REJECTED, message)));
        }
    }

    /** Why the hub does not show the status that it should. */
    Optional<Problem> refusal(ObjectKey key) {
        return Optional.ofNullable(refused.get(key)).map(Refused::problem);
    }

    void forget(ObjectKey key) {
        written.remove(key);
        refused.remove(key);
    }
}
