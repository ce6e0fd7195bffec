package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.report.rules.ListingFailure;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Read access to the {@link EdgeStateIndex}. Any thread may call it. */
public interface EdgeStateQueries {
    /** The bus on which the edge watches announce changed copies and finished listings. */
    ChangeSource changes();

    /** Whether a CRD defined a copy's kind on the hub, as the ledger of the copy's edge records it. */
    default boolean wasCustom(CopyKey copy) {
        Optional<EdgeState.Watched> watched =
                get(copy.edge()).watched(copy.object().kind());
        return watched.filter(EdgeState.Watched::isCustom).isPresent();
    }

    EdgeState get(String edge);

    /** The API resource under which an edge serves a kind. */
    default Optional<ApiResource> resourceOf(String edge, Kind kind) {
        return get(edge).discovery().find(kind);
    }

    /** The API version in which a copy is sent: the first of the hub's versions of its kind that the edge serves. */
    default String versionFor(CopyKey copy, ApiDiscovery hub) {
        Kind kind = copy.object().kind();
        List<String> versions = hub.find(kind).map(ApiResource::versions).orElse(List.of("v1"));
        ApiDiscovery edge = get(copy.edge()).discovery();
        Stream<String> served = versions.stream().filter(version -> edge.serves(kind, version));
        return served.findFirst().orElse(versions.get(0));
    }

    /** Whether an edge may hold copies of a kind that it has not shown at any time since the start. */
    boolean hasNeverListed(String edge, Kind kind);

    /** The edges that are lost, or fail to list a kind, and have never shown all their copies. */
    List<String> failingSinceStart();

    void addListener(VisibilityListener listener);

    void removeListener(VisibilityListener listener);

    /** How long ago a probe first failed, if the edge is not Ready and still does not answer. */
    Optional<Duration> lostFor(String edge);

    /** How long ago the edge ceased to be Ready, if it still does not answer. */
    Optional<Duration> downFor(String edge);

    /** Present while an edge that Drover reaches cannot list some kind. */
    Optional<ListingFailure> listingFailure(String edge);

    default boolean isDown(String edge) {
        return get(edge).health().is(EdgeHealth.State.DOWN);
    }

    /** The edges among these that are down, sorted, if the allowance tolerates them all. Otherwise none. */
    Set<String> tolerated(Collection<String> edges, int allowance);

    /** Rises after an edge has gone down, come back, or changed its reason for being down. */
    long outageVersion();
}
