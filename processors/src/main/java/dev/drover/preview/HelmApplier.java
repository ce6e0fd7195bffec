package dev.drover.preview;

import static dev.drover.core.MessageText.firstFew;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiResponse;
import dev.drover.preview.HubDryRunClient.Target;
import dev.drover.spi.HelmRelease;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Imitates how Helm applies a manifest to an object that exists. Where Helm would stop and ask for a flag, the applier
 * goes on as if the flag were given, and records the refusal. The threads of one overlay's dry runs share an instance.
 */
final class HelmApplier implements ManifestApplier {
    private final HubDryRunClient dryRuns;
    private final HelmRelease release;
    private final Map<ObjectKey, ObjectNode> current;
    private final Set<ObjectKey> foreign = new ConcurrentSkipListSet<>();
    private final Set<ObjectKey> conflicting = new ConcurrentSkipListSet<>();

    /** {@code current} holds the manifests of the revision that the upgrade starts from. */
    HelmApplier(HubDryRunClient dryRuns, HelmRelease release, Map<ObjectKey, ObjectNode> current) {
        this.dryRuns = dryRuns;
        this.release = release;
        this.current = current;
    }

    @Override
    public Optional<ApiResponse> apply(Target target, ObjectNode live, boolean isCustom) {
        if (HelmManifests.isRecreated(target.object())) {
            return Optional.of(dryRuns.recreate(target));
        }
        boolean isRecorded = current.containsKey(target.key());
        if (!isRecorded && isOwn(target.object()) && !isOwn(live)) {
            foreign.add(target.key());
        }
        Optional<String> manager = serverSideManager(live);
        if (manager.isPresent()) {
            ApiResponse response = dryRuns.applyServerSide(target, manager.get(), false);
            if (!response.isConflict()) {
                return Optional.of(response);
            }
            conflicting.add(target.key());
            return Optional.of(dryRuns.applyServerSide(target, manager.get(), true));
        }
        if (!isRecorded) {
            return new KubectlApplier(dryRuns).apply(target, live, isCustom);
        }
        // Client-side, Helm compares a custom object only with its last manifest, and so leaves edits on the hub.
        ObjectNode last = lastApplied(live);
        return dryRuns.applyClientSide(target, last, isCustom ? last : live, isCustom);
    }

    @Override
    public ObjectNode lastApplied(ObjectNode live) {
        return current.getOrDefault(ObjectKey.of(live), Json.object()).deepCopy();
    }

    @Override
    public String unservedKindRemedy() {
        return "correct it, or for an install use `helm template --include-crds`; an upgrade creates no CRD from crds/";
    }

    /** Why Helm would fail, once every manifest has been applied. */
    List<String> refusals() {
        List<String> lines = new ArrayList<>();
        if (!foreign.isEmpty()) {
            lines.add("Helm would fail without --take-ownership, since these exist and are not the release's: "
                    + firstFew(foreign));
        }
        if (!conflicting.isEmpty()) {
            lines.add("Helm would fail without --force-conflicts, since others have changed its fields in: "
                    + firstFew(conflicting));
        }
        return lines;
    }

    private boolean isOwn(ObjectNode object) {
        return HelmManifests.ownerOf(object).filter(release::equals).isPresent();
    }

    /** Helm keeps to the method of a release's install: server-side since Helm 4, and client-side before. */
    private static Optional<String> serverSideManager(ObjectNode live) {
        return live.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> Json.text(entry, "operation").equals("Apply") && !entry.has("subresource"))
                .map(entry -> Json.text(entry, "manager"))
                .filter(manager -> manager.startsWith("helm"))
                .findFirst();
    }
}
