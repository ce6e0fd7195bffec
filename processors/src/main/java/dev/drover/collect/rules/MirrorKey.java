package dev.drover.collect.rules;

import dev.drover.core.Kind;
import dev.drover.core.LabelSyntax;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.PartitionedKey;
import java.util.Optional;

/** An original on an edge, and thereby the one place on the hub where its mirror can be. */
public record MirrorKey(String edge, ObjectKey original) implements PartitionedKey {
    private static final int MAX_NAMESPACE_LENGTH = 63;

    /** The hub Namespace that holds an edge's mirrors. */
    public static ObjectKey namespaceOf(String edge) {
        return ObjectKey.ofNamespace(Ownership.MIRROR_PREFIX + edge);
    }

    /** An EdgeCluster's name may be longer than a namespace's, and may have dots. */
    public static boolean hasValidNamespace(String edge) {
        String name = namespaceOf(edge).name();
        return name.length() <= MAX_NAMESPACE_LENGTH && name.matches(LabelSyntax.PART);
    }

    /** The edge whose mirrors would be in a hub namespace. */
    public static Optional<String> edgeOf(String namespace) {
        return namespace.startsWith(Ownership.MIRROR_PREFIX)
                ? Optional.of(namespace.substring(Ownership.MIRROR_PREFIX.length()))
                : Optional.empty();
    }

    /** The key whose mirror a hub object would be. No namespace has a dot, so the first dot ends it. */
    public static Optional<MirrorKey> ofMirror(ObjectKey mirror) {
        int dot = mirror.name().indexOf('.');
        if (dot < 0 || !(mirror.is(Kind.SECRET) || mirror.is(Kind.CONFIG_MAP))) {
            return Optional.empty();
        }
        String name = mirror.name();
        ObjectKey original = new ObjectKey(mirror.kind(), name.substring(0, dot), name.substring(dot + 1));
        return edgeOf(mirror.namespace()).map(edge -> new MirrorKey(edge, original));
    }

    public ObjectKey mirror() {
        return new ObjectKey(original.kind(), namespaceOf(edge).name(), original.namespace() + "." + original.name());
    }

    public boolean hasValidName() {
        return LabelSyntax.isDomain(mirror().name());
    }

    @Override
    public String partition() {
        return edge;
    }

    @Override
    public String toString() {
        return original + " on " + edge;
    }
}
