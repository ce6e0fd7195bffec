package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.spi.PlacementDecision;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The Location and the SyncTarget that a kcp Placement has chosen.
 *
 * @param location the Location's name; empty while the Placement is Pending
 * @param path the name of the Location's workspace
 */
record SelectedTarget(String location, String path, Optional<SyncTargetNaming> target)
        implements PlacementDecision.Details {
    static final SelectedTarget NONE = new SelectedTarget("", "", Optional.empty());

    /** Returns {@link #NONE} for a Placement that has not decided. */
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

    /** The value of {@code status.selectedLocation} in a merge patch, where null removes the field. */
    JsonNode selectedLocation() {
        ObjectNode selected = Json.object().put("locationName", location).put("path", path);
        return hasLocation() ? selected : selected.nullNode();
    }

    @Override
    public ObjectKey identityOf(ObjectKey source) {
        return target.isPresent() ? target.get().identityOf(source) : source;
    }
}
