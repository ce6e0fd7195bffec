package dev.drover.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Match;
import dev.drover.model.Selectors;
import java.util.Map;

/**
 * What a Location says.
 *
 * @param path its cluster name
 */
record Location(String name, String path, Map<String, String> labels, Selectors instances) {
    static Location of(HubObject object, HubView hub) {
        JsonNode content = object.content().tree();
        String name = object.key().name();
        return new Location(
                name,
                Names.clusterOf(content, hub),
                object.labels(),
                Selectors.ofOne(content.at("/spec/instanceSelector"), "the instanceSelector of Location " + name));
    }

    boolean has(SyncTarget target) {
        return instances.any(target.labels()) == Match.YES;
    }
}
