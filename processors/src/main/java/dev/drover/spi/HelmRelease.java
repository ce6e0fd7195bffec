package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.Ownership;
import java.util.Optional;

/** Identifies a Helm release by namespace and name, and tells whether a hub object belongs to that release. */
public record HelmRelease(String namespace, String name) {
    /** Reads {@code namespace/name}. */
    public static HelmRelease parse(String text) {
        int slash = text.indexOf('/');
        return new HelmRelease(text.substring(0, Math.max(0, slash)), text.substring(slash + 1));
    }

    /** The release's name in an object's annotations, or in a hook's label, since Helm does not annotate hooks. */
    public static Optional<String> nameOn(HubObject object) {
        if (!object.content().text().contains("helm.sh/")) {
            return Optional.empty();
        }
        JsonNode content = object.content().tree();
        String annotated = Ownership.annotation(content, Ownership.HELM_RELEASE_NAME);
        if (!annotated.isEmpty()) {
            return Optional.of(annotated);
        }
        return Optional.ofNullable(object.labels().get("app.kubernetes.io/instance"))
                .filter(label -> !Ownership.annotation(content, "helm.sh/hook").isEmpty());
    }

    /** Whether Helm's annotations on an object name this release. Whoever can write the object can set them. */
    public boolean isAnnotatedOn(HubObject object) {
        return annotatedOn(object).filter(this::equals).isPresent();
    }

    private static Optional<HelmRelease> annotatedOn(HubObject object) {
        JsonNode content = object.content().tree();
        String name = Ownership.annotation(content, Ownership.HELM_RELEASE_NAME);
        String namespace = Ownership.annotation(content, Ownership.HELM_RELEASE_NAMESPACE);
        return name.isEmpty() ? Optional.empty() : Optional.of(new HelmRelease(namespace, name));
    }

    /**
     * Whether an object is part of this release. Its annotations or its label decide for an object in the release's
     * namespace and for a cluster-scoped one. In another namespace, the release's record must also list the object.
     */
    public MatchResult contains(SelectionCandidate candidate) {
        HubObject object = candidate.object();
        if (!nameOn(object).equals(Optional.of(name))
                || !annotatedOn(object).map(this::equals).orElse(true)) {
            return MatchResult.NO;
        }
        String ownNamespace = object.key().ownNamespace();
        if (ownNamespace.isEmpty() || ownNamespace.equals(namespace)) {
            return MatchResult.YES;
        }
        return switch (candidate.helmRecords().lookUp(this, object)) {
            case LISTED -> MatchResult.YES;
            case NOT_LISTED, UNCONFIRMED, LEFT_BEHIND -> MatchResult.NO;
            case NOT_READ -> MatchResult.UNKNOWN;
        };
    }
}
