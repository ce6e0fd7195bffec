package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the annotations that make an object a hook of Helm or Argo CD. */
public final class HookAnnotations {
    private static final String HELM = "helm.sh/hook";
    private static final String ARGO_CD = "argocd.argoproj.io/hook";

    public static final Set<String> NAMES = Set.of(HELM, ARGO_CD);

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

    /** Whether an object, or the metadata of a copy, is that of a hook. Argo CD's {@code Skip} is no hook. */
    public static boolean isHook(CanonicalJson object) {
        if (!object.text().contains("/hook\":")) { // Few objects need parsing.
            return false;
        }
        JsonNode content = object.tree();
        String argoCd = Ownership.annotation(content, ARGO_CD).strip();
        return !Ownership.annotation(content, HELM).isBlank() || !(argoCd.isEmpty() || argoCd.equals("Skip"));
    }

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
        String lists = Ownership.annotation(content, HELM).toLowerCase(Locale.ROOT) + ","
                + Ownership.annotation(content, ARGO_CD);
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
