package dev.drover.collect;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.collect.rules.MirrorFormat;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.core.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Holds an {@link EdgeCollection} for each edge that has rules or mirrors, and nothing for any other. Only an edge's
 * exchange on {@code work:collections} adds or removes its entry. The watches end with the edges' connections.
 */
public final class CollectionIndex {
    private final CollectContext context;
    private final Consumer<String> onEdgeChange;
    private final MirrorQuota quota = new MirrorQuota();
    private final Map<String, EdgeCollection> byEdge = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private boolean hasCountedMirrors;

    /** The callback gets each edge whose watches have news. It runs on an event loop, and must not block. */
    public CollectionIndex(CollectContext context, Consumer<String> onEdgeChange) {
        this.context = context;
        this.onEdgeChange = onEdgeChange;
    }

    CollectContext context() {
        return context;
    }

    MirrorQuota quota() {
        return quota;
    }

    Optional<EdgeCollection> find(String edge) {
        return Optional.ofNullable(byEdge.get(edge));
    }

    /** Call it only while the hub is listed, since the first call counts the mirrors that the hub has. */
    EdgeCollection open(String edge) {
        countMirrorsOnce();
        return byEdge.computeIfAbsent(
                edge, same -> new EdgeCollection(context, quota, edge, () -> onEdgeChange.accept(edge)));
    }

    private synchronized void countMirrorsOnce() {
        if (!hasCountedMirrors) {
            context.hub().keys(Kind.NAMESPACE).stream()
                    .flatMap(namespace -> MirrorKey.edgeOf(namespace.name()).stream())
                    .flatMap(context::cachedMirrorsOf)
                    .forEach(this::countCachedMirror);
            hasCountedMirrors = true;
        }
    }

    void countCachedMirror(MirrorKey key) {
        quota.record(key, context.cachedMirror(key).map(MirrorFormat::labelledSize));
    }

    void remove(String edge) {
        Optional.ofNullable(byEdge.remove(edge)).ifPresent(EdgeCollection::close);
    }

    /** The edges whose rules or health have changed since their last exchange. */
    List<String> outdatedEdges() {
        return Stream.concat(context.collectedEdges(), byEdge.keySet().stream())
                .distinct()
                .filter(edge -> find(edge).map(EdgeCollection::isOutdated).orElse(true))
                .toList();
    }
}
