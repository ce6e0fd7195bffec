/** The kcp dialect: Placements, Locations, SyncTargets and the upsync of volumes. Its route file is kcp.yaml. */
package dev.drover.dialect.kcp;
