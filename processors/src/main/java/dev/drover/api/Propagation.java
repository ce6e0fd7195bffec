package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Choice;
import dev.drover.model.Fleet;
import dev.drover.model.HubObject;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.placement.EdgeChooser;
import java.util.List;
import java.util.Optional;

/** A Propagation, as behaviour. */
record Propagation(ObjectKey key, LabelSelector edges, Optional<Integer> count, List<Rule> rules, Terms terms)
        implements Policy {

    static Propagation of(HubObject object) {
        JsonNode spec = object.content().tree().path("spec");
        return new Propagation(
                object.key(),
                LabelSelector.of(spec.at("/clusters/selector")),
                Optional.of(spec.at("/clusters/count"))
                        .filter(JsonNode::isNumber)
                        .map(JsonNode::asInt),
                spec.path("objects").valueStream().map(Rule::of).toList(),
                new Terms(spec.path("onConflict").asText().equals("Adopt"), Removal.DELETE, false));
    }

    @Override
    public Match selects(Subject subject) {
        Match match = Match.NO;
        for (Rule rule : rules) {
            match = match.or(rule.test(subject));
        }
        return match;
    }

    @Override
    public boolean mightSelect(Resource resource) {
        return rules.stream().anyMatch(rule -> rule.admits(resource));
    }

    @Override
    public boolean mightSelect(Resource resource, ObjectKey object) {
        return rules.stream().anyMatch(rule -> rule.admits(resource) && rule.admits(object));
    }

    @Override
    public Choice choose(Fleet fleet) {
        return EdgeChooser.choose(fleet, edges, count, key.name());
    }
}
