package dev.drover.app;

import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.PodReader;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubReader;
import dev.drover.hub.StatusWriter;

/** The interfaces through which the hub's routes read and write the clusters. Route tests supply them in memory. */
public record ClusterAccess(
        HubReader reader, StatusWriter statuses, HubLedger ledger, EdgeWriter edges, PodReader pods) {}
