package dev.drover.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** A Helm release, by the namespace and the name that its records have. */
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
        String annotated = Marks.annotation(content, Marks.HELM_RELEASE_NAME);
        if (!annotated.isEmpty()) {
            return Optional.of(annotated);
        }
        return Optional.ofNullable(object.labels().get("app.kubernetes.io/instance"))
                .filter(label -> !Marks.annotation(content, "helm.sh/hook").isEmpty());
    }

    /** Whether Helm's annotations on an object name this release. Whoever can write the object can set them. */
    public boolean isAnnotatedOn(HubObject object) {
        return annotatedOn(object).filter(this::equals).isPresent();
    }

    private static Optional<HelmRelease> annotatedOn(HubObject object) {
        JsonNode content = object.content().tree();
        return Optional.of(new HelmRelease(
                        Marks.annotation(content, Marks.HELM_RELEASE_NAMESPACE),
                        Marks.annotation(content, Marks.HELM_RELEASE_NAME)))
                .filter(release -> !release.name().isEmpty());
    }

    /**
     * Whether an object is part of this release. Its annotations or its label decide for an object in the release's
     * namespace and for a cluster-scoped one. In another namespace, the release's record must also list the object.
     */
    public Match contains(Subject subject) {
        HubObject object = subject.object();
        if (!nameOn(object).equals(Optional.of(name))
                || !annotatedOn(object).map(this::equals).orElse(true)) {
            return Match.NO;
        }
        String home = object.key().home();
        if (home.isEmpty() || home.equals(namespace)) {
            return Match.YES;
        }
        return switch (subject.helmRecords().lookUp(this, object)) {
            case LISTED -> Match.YES;
            case NOT_LISTED, UNCONFIRMED -> Match.NO;
            case NOT_READ -> Match.UNKNOWN;
        };
    }
}
