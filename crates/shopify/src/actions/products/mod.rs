mod set_product_status;
