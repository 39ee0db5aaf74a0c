// A DMA engine that copies bytes between two addresses, which are multiples of 128.
//
//   0x00 source, 0x08 target, 0x10 bytes (a write starts the copy), 0x14 status (1 busy, 2 failed)
module copier (
    input clk, input rst_n, output reg irq,

    input s_awvalid, output s_awready, input [4:0] s_awaddr,
    input s_wvalid, output s_wready, input [31:0] s_wdata, input [3:0] s_wstrb,
    output reg s_bvalid, input s_bready, output reg [1:0] s_bresp,
    input s_arvalid, output s_arready, input [4:0] s_araddr,
    output reg s_rvalid, input s_rready, output reg [31:0] s_rdata, output [1:0] s_rresp,

    output m_arvalid, input m_arready, output [63:0] m_araddr, output [7:0] m_arlen,
    output m_arid, output [2:0] m_arsize, output [1:0] m_arburst,
    input m_rvalid, output m_rready, input [63:0] m_rdata, input [1:0] m_rresp, input m_rid, input m_rlast,
    output m_awvalid, input m_awready, output [63:0] m_awaddr, output [7:0] m_awlen,
    output m_awid, output [2:0] m_awsize, output [1:0] m_awburst,
    output m_wvalid, input m_wready, output [63:0] m_wdata, output [7:0] m_wstrb, output m_wlast,
    input m_bvalid, output m_bready, input [1:0] m_bresp, input m_bid
);
  localparam BURST = 16, DEPTH = 512;  // in words of 8 bytes

  reg [63:0] source, target;
  reg [31:0] bytes;
  reg busy, failed;
  reg [63:0] buffer[0:DEPTH-1];
  reg [31:0] asked, arrived, announced, sent, landed;  // words, at each stage of the copy
  wire [31:0] words = (bytes + 7) / 8;

  function [7:0] length_from(input [31:0] first);
    length_from = words - first < BURST ? words[7:0] - first[7:0] - 1 : BURST - 1;
  endfunction

  // A read starts only if the buffer has room for it, so up to 32 are in flight.
  assign m_arvalid = busy && asked < words && asked + BURST - sent <= DEPTH;
  assign m_araddr = source + 8 * {32'b0, asked};
  assign m_arlen = length_from(asked);
  assign m_awvalid = busy && announced < arrived;
  assign m_awaddr = target + 8 * {32'b0, announced};
  assign m_awlen = length_from(announced);
  assign m_wvalid = busy && sent < arrived;
  assign m_wdata = buffer[sent%DEPTH];
  assign m_wlast = sent + 1 == words || (sent + 1) % BURST == 0;
  assign m_wstrb = sent + 1 == words && bytes % 8 != 0 ? ~(8'hff << bytes % 8) : 8'hff;
  assign {m_arid, m_arsize, m_arburst, m_rready} = {1'b0, 3'd3, 2'd1, 1'b1};
  assign {m_awid, m_awsize, m_awburst, m_bready} = {1'b0, 3'd3, 2'd1, 1'b1};
  wire unused = &{m_rid, m_rlast, m_bid};

  assign s_awready = s_awvalid && s_wvalid && !s_bvalid;
  assign s_wready = s_awready;
  assign s_arready = !s_rvalid;
  assign s_rresp = 0;
  wire takes_write = !busy && &s_wstrb && s_awaddr <= 5'h10;

  always @(posedge clk) begin
    if (m_arvalid && m_arready) asked <= asked + BURST;
    if (m_rvalid) {buffer[arrived%DEPTH], arrived} <= {m_rdata, arrived + 32'd1};
    if (m_awvalid && m_awready) announced <= announced + BURST;
    if (m_wvalid && m_wready) sent <= sent + 1;
    if (m_bvalid) landed <= landed + BURST;
    if (m_rvalid && m_rresp != 0 || m_bvalid && m_bresp != 0) failed <= 1;
    irq <= busy && landed >= words;
    if (landed >= words) busy <= 0;

    s_bvalid <= s_awready || s_bvalid && !s_bready;
    if (s_awready) s_bresp <= takes_write ? 0 : 2;
    if (s_awready && takes_write)
      case (s_awaddr)
        5'h00: source[31:0] <= s_wdata;
        5'h04: source[63:32] <= s_wdata;
        5'h08: target[31:0] <= s_wdata;
        5'h0c: target[63:32] <= s_wdata;
        default: {bytes, busy, failed, asked, arrived, announced, sent, landed} <= {s_wdata, 2'b10, 160'b0};
      endcase

    s_rvalid <= s_arvalid && s_arready || s_rvalid && !s_rready;
    if (s_arready) s_rdata <= s_araddr == 5'h14 ? {30'b0, failed, busy} : 0;

    if (!rst_n) {busy, failed, irq, s_bvalid, s_rvalid} <= 0;
  end
endmodule
