package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.HubObject;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;

/** The objects of one Helm release. */
record HelmRelease(String namespace, String name) {
    /** Reads {@code namespace/name}. */
    static HelmRelease parse(String text) {
        int slash = text.indexOf('/');
        return new HelmRelease(text.substring(0, Math.max(0, slash)), text.substring(slash + 1));
    }

    boolean has(HubObject object) {
        JsonNode content = object.content().tree();
        String release = Marks.annotation(content, Marks.HELM_RELEASE_NAME);
        if (!release.isEmpty()) {
            return release.equals(name)
                    && Marks.annotation(content, Marks.HELM_RELEASE_NAMESPACE).equals(namespace);
        }
        // Helm does not mark its hooks. Their label names no namespace, and another may have a release of this name.
        ObjectKey key = object.key();
        return !Marks.annotation(content, "helm.sh/hook").isEmpty()
                && name.equals(object.labels().get("app.kubernetes.io/instance"))
                && (!key.isNamespaced() || key.namespace().equals(namespace));
    }
}
