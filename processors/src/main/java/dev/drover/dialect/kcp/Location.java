package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.LabelSelectorList;
import dev.drover.core.MatchResult;
import dev.drover.spi.HubView;
import java.util.Map;

/**
 * What a Location says.
 *
 * @param path its cluster name
 */
record Location(String name, String path, Map<String, String> labels, LabelSelectorList instances) {
    static Location of(HubObject object, HubView hub) {
        JsonNode content = object.content().tree();
        String name = object.key().name();
        return new Location(
                name,
                KcpLabels.clusterOf(content, hub),
                object.labels(),
                LabelSelectorList.ofOne(
                        content.at("/spec/instanceSelector"), "the instanceSelector of Location " + name));
    }

    boolean has(SyncTarget target) {
        return instances.any(target.labels()) == MatchResult.YES;
    }
}
