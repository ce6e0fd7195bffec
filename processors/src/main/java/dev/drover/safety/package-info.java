/**
 * Guards against wrong deletions and a restored hub: permits, the brake and the hub's counter. It has the beans of
 * withdraw.yaml and safeguards.yaml.
 */
package dev.drover.safety;
