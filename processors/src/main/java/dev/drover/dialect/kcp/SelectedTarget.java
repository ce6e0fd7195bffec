package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.spi.PlacementDecision;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a Placement has chosen.
 *
 * @param location its name; empty while the Placement is Pending
 * @param path the Location's cluster name
 */
record SelectedTarget(String location, String path, Optional<SyncTargetNaming> target)
        implements PlacementDecision.Details {
    static final SelectedTarget NONE = new SelectedTarget("", "", Optional.empty());

    /** Nowhere, for a Placement that has not chosen. */
    static SelectedTarget of(PlacementDecision decision) {
        return decision.details() instanceof SelectedTarget selected ? selected : NONE;
    }

    /** The name of the Location that a Placement's status holds; empty if it has none. */
    static String locationIn(JsonNode status) {
        return status.at("/selectedLocation/locationName").asText();
    }

    PlacementDecision asDecision() {
        return new PlacementDecision.Chosen(
                target.map(each -> Set.of(each.name())).orElse(Set.of()), Map.of(), this);
    }

    boolean hasLocation() {
        return !location.isEmpty();
    }

    /** As {@code status.selectedLocation}. Null takes that out. */
    JsonNode selectedLocation() {
        return hasLocation()
                ? Json.object().put("locationName", location).put("path", path)
                : Json.object().nullNode();
    }

    @Override
    public ObjectKey identityOf(ObjectKey source) {
        return target.isPresent() ? target.get().identityOf(source) : source;
    }
}
