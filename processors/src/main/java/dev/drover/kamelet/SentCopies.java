package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.state.EdgeStateQueries;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Remembers what {@code edge-sink} was asked to put, under one owner, on edges that have yet to answer a list request.
 * The sinks' route threads write it, and one {@code edge-source} reads it.
 */
final class SentCopies implements ExpectedCopies {
    private final RouteOwnerId owner;
    private final KindFilter kinds;
    private final EdgeStateQueries edges;
    private final Map<CopyKey, String> versions = new ConcurrentHashMap<>();

    SentCopies(RouteOwnerId owner, KindFilter kinds, EdgeStateQueries edges) {
        this.owner = owner;
        this.kinds = kinds;
        this.edges = edges;
    }

    void add(RouteOwnerId sender, CopyKey copy, String version) {
        Kind kind = copy.object().kind();
        if (sender.equals(owner) && kinds.admits(kind) && edges.hasNeverListed(copy.edge(), kind)) {
            versions.put(copy, version);
        }
    }

    void remove(RouteOwnerId sender, CopyKey copy) {
        if (sender.equals(owner)) {
            versions.remove(copy);
        }
    }

    @Override
    public Stream<Entry> on(String edge) {
        return versions.entrySet().stream()
                .filter(sent -> sent.getKey().edge().equals(edge))
                .map(sent -> new Entry(sent.getKey(), sent.getValue()));
    }
}
