package dev.drover.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Choice;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a Placement has chosen.
 *
 * @param location its name; empty while the Placement is Pending
 * @param path the Location's cluster name
 */
record Seat(String location, String path, Optional<Address> target) implements Choice.Details {
    static final Seat NOWHERE = new Seat("", "", Optional.empty());

    /** Nowhere, for a Placement that has not chosen. */
    static Seat of(Choice choice) {
        return choice.details() instanceof Seat seat ? seat : NOWHERE;
    }

    /** The name of the Location that a Placement's status holds; empty if it has none. */
    static String locationIn(JsonNode status) {
        return status.at("/selectedLocation/locationName").asText();
    }

    Choice asChoice() {
        return new Choice.Chosen(target.map(each -> Set.of(each.name())).orElse(Set.of()), Map.of(), this);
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
