package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the annotations that make a Job or a Pod a hook of Helm or Argo CD. */
public final class HookAnnotations {
    /** Argo CD's {@code Skip}, and any value that Helm or Argo CD does not know, is in neither set. */
    private static final Set<String> INSTALL_OR_UPGRADE =
            Set.of("pre-install", "post-install", "pre-upgrade", "post-upgrade", "PreSync", "Sync", "PostSync");

    private static final Set<String> DELETION_ROLLBACK_OR_TEST = Set.of(
            "pre-delete",
            "post-delete",
            "pre-rollback",
            "post-rollback",
            "test",
            "test-success",
            "PreDelete",
            "PostDelete",
            "SyncFail");

    private HookAnnotations() {}

    /**
     * Whether a hub object is a hook that is only for deletion, rollback or test, and has ended. Such a hook is not
     * created on an edge that never had it, because the occasion for it has passed.
     */
    public static boolean isExpired(HubObject object) {
        if (!hasEnded(object)) {
            return false;
        }
        JsonNode content = object.content().tree();
        // Both tools trim each phase. Only Helm ignores case.
        String lists = Ownership.annotation(content, "helm.sh/hook").toLowerCase(Locale.ROOT) + ","
                + Ownership.annotation(content, "argocd.argoproj.io/hook");
        List<String> phases = Stream.of(lists.split(",")).map(String::strip).toList();
        return phases.stream().anyMatch(DELETION_ROLLBACK_OR_TEST::contains)
                && phases.stream().noneMatch(INSTALL_OR_UPGRADE::contains);
    }

    private static boolean hasEnded(HubObject object) {
        if (object.key().is(Kind.POD)) {
            String phase = object.status().tree().path("phase").asText();
            return phase.equals("Succeeded") || phase.equals("Failed");
        }
        return object.key().is(Kind.JOB)
                && JobRun.of(object.uid(), object.status().tree()).hasEnded();
    }
}
