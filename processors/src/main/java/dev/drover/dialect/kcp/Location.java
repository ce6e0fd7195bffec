package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.MatchResult;
import dev.drover.placement.rules.LabelSelectorList;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A parsed kcp Location, which is a labelled group of SyncTargets. It also computes the Location's status.
 *
 * @param path the name of the Location's workspace
 */
record Location(String name, String path, Map<String, String> labels, LabelSelectorList instances) {
    static Location of(HubObject object, HubView hub) {
        JsonNode content = object.content().tree();
        String name = object.key().name();
        JsonNode selector = content.at("/spec/instanceSelector");
        LabelSelectorList instances = LabelSelectorList.ofOne(selector, "the instanceSelector of Location " + name);
        return new Location(name, KcpLabels.workspaceOf(content, hub), object.labels(), instances);
    }

    boolean contains(SyncTarget target) {
        return instances.any(target.labels()) == MatchResult.YES;
    }

    /** The next write to the Location: first its labels as one annotation, then the counts of its SyncTargets. */
    HubWrite nextWrite(HubObject object, SyncTargetIndex index, HubView hub, Instant now) {
        String text = object.labels().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(" "));
        if (!text.equals(object.annotation(KcpLabels.LOCATION_LABELS))) {
            MetadataPatch patch = new MetadataPatch(object);
            patch.annotations().put(KcpLabels.LOCATION_LABELS, text);
            return patch.toWrite(List.of());
        }
        List<SyncTarget> members = index.targets(hub).filter(this::contains).toList();
        long eligible = members.stream()
                .filter(target -> target.whyUnschedulable(hub, now::isAfter).isEmpty())
                .filter(target -> Conditions.isTrue(SyncTargetStatus.readiness(target, hub)))
                .count();
        ObjectNode status = Json.object().put("instances", members.size()).put("availableInstances", eligible);
        return HubWrite.Status.unlessStored(object, CanonicalJson.of(status), List.of());
    }
}
