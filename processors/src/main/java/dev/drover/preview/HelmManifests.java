package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.spi.HelmRelease;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Helm's rules for one manifest: which part of a chart it is, whether a hook runs, and the marks of ownership. */
final class HelmManifests {
    private static final String HOOK = "helm.sh/hook";
    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    enum Part {
        TEMPLATE,
        HOOK,
        /** A file in a chart's {@code crds/} folder, which is no part of the release. */
        CRDS_FOLDER
    }

    private HelmManifests() {}

    static Part partOf(InputManifest manifest) {
        String file = "/" + manifest.chartFile();
        if (file.contains("/crds/") && !file.contains("/templates/")) {
            return Part.CRDS_FOLDER;
        }
        return isHook(manifest.object().tree()) ? Part.HOOK : Part.TEMPLATE;
    }

    static boolean isHook(JsonNode object) {
        return object.at("/metadata/annotations").has(HOOK);
    }

    /** Whether a hook runs in an install, or else in an upgrade. */
    static boolean runs(JsonNode hook, boolean isInstall) {
        String operation = isInstall ? "install" : "upgrade";
        List<String> events = words(hook, HOOK);
        return events.contains("pre-" + operation) || events.contains("post-" + operation);
    }

    /** Whether Helm deletes what is left of a hook's last run before it creates the hook. It never deletes a CRD. */
    static boolean isRecreated(JsonNode object) {
        List<String> policies = words(object, "helm.sh/hook-delete-policy");
        return isHook(object)
                && !Kind.of(object).equals(Kind.CRD)
                && (policies.isEmpty() || policies.contains("before-hook-creation"));
    }

    static boolean isDeletedOnSuccess(JsonNode hook) {
        return words(hook, "helm.sh/hook-delete-policy").contains("hook-succeeded");
    }

    /** An upgrade, unlike an uninstall, honours only this exact spelling, and only on the stored object. */
    static boolean isKept(JsonNode live) {
        return Ownership.annotation(live, "helm.sh/resource-policy").equals("keep");
    }

    /** A copy of the object with the label and the annotations that Helm puts on each object from a template. */
    static ObjectNode marked(ObjectNode object, HelmRelease release) {
        ObjectNode marked = object.deepCopy();
        ObjectNode metadata = marked.withObjectProperty("metadata");
        metadata.withObjectProperty("labels").put(MANAGED_BY, "Helm");
        metadata.withObjectProperty("annotations")
                .put(Ownership.HELM_RELEASE_NAME, release.name())
                .put(Ownership.HELM_RELEASE_NAMESPACE, release.namespace());
        return marked;
    }

    /** The release whose marks an object has, if it has all three. */
    static Optional<HelmRelease> ownerOf(JsonNode live) {
        String namespace = Ownership.annotation(live, Ownership.HELM_RELEASE_NAMESPACE);
        String name = Ownership.annotation(live, Ownership.HELM_RELEASE_NAME);
        boolean isMarked = Json.text(live.at("/metadata/labels"), MANAGED_BY).equals("Helm")
                && !namespace.isEmpty()
                && !name.isEmpty();
        return isMarked ? Optional.of(new HelmRelease(namespace, name)) : Optional.empty();
    }

    private static List<String> words(JsonNode object, String annotation) {
        return Stream.of(Ownership.annotation(object, annotation).split(","))
                .map(word -> word.strip().toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
