package dev.drover.kcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.model.Markup;
import dev.drover.status.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What Drover writes on a Location: its labels as one text, and how many SyncTargets it has. */
final class LocationRecord {
    private LocationRecord() {}

    static Amendment amend(HubObject object, Location location, Inventory inventory, HubView hub, Instant now) {
        String labels = new TreeMap<>(object.labels())
                .entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(" "));
        if (!labels.equals(Marks.annotation(object.content().tree(), Names.LABELS))) {
            Markup markup = new Markup(object);
            markup.annotations().put(Names.LABELS, labels);
            return markup.amendment(List.of());
        }
        List<SyncTarget> members = inventory.targets(hub).filter(location::has).toList();
        long eligible = members.stream()
                .filter(target -> target.closure(hub, now::isAfter).isEmpty())
                .filter(target -> Conditions.isTrue(TargetRecord.readiness(target, hub)))
                .count();
        ObjectNode status = Json.object().put("instances", members.size()).put("availableInstances", eligible);
        return Amendment.Status.unlessStored(object, Document.of(status), List.of());
    }
}
