package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What Drover writes on a Location: its labels as one text, and how many SyncTargets it has. */
final class LocationStatus {
    private LocationStatus() {}

    static HubWrite amend(HubObject object, Location location, SyncTargetIndex index, HubView hub, Instant now) {
        String labels = new TreeMap<>(object.labels())
                .entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(" "));
        if (!labels.equals(Ownership.annotation(object.content().tree(), KcpLabels.LABELS))) {
            MetadataPatch patch = new MetadataPatch(object);
            patch.annotations().put(KcpLabels.LABELS, labels);
            return patch.amendment(List.of());
        }
        List<SyncTarget> members = index.targets(hub).filter(location::has).toList();
        long eligible = members.stream()
                .filter(target -> target.closure(hub, now::isAfter).isEmpty())
                .filter(target -> Conditions.isTrue(SyncTargetStatus.readiness(target, hub)))
                .count();
        ObjectNode status = Json.object().put("instances", members.size()).put("availableInstances", eligible);
        return HubWrite.Status.unlessStored(object, CanonicalJson.of(status), List.of());
    }
}
