/** Pure rules for which policies select an object and which edges they choose, for hub.yaml and policies.yaml. */
package dev.drover.placement.rules;
