<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- InfiniBand class: 100 Gbit/s for each rank, 2 microseconds from one to another. -->
  <cluster id="cluster" prefix="node" suffix="" radical="0-255" speed="1Gf"
           bw="12.5GBps" lat="1us"/>
</platform>
